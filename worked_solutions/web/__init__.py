"""The site behind `worked serve`. Its public surface is the command and the JSON API."""
