"""The errors that are a user's to mend. Anything else that escapes is a bug."""


class InputError(ValueError):
    """A bad call or input file. The command line prints the message and exits with status 2."""


class QuestionError(InputError):
    """The expected answer, a given or an option cannot be used: the author's error."""
