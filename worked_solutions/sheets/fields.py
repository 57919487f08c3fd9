"""The YAML of a sheet. Every scalar stays the text that was typed: `0.1`, `no`, `4.10`."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import yaml

from worked_solutions.sheets.source import Place, SheetError, Text, suggestion

PLACEHOLDER = re.compile(r"<<(?![<-] )(?!<)(.+?)>>")

# YAML's own signs may stand in a placeholder, so they are hidden from it as private characters.
_MAX_DEPTH = 30
_HIDE = {ord(sign): 0xE000 + place for place, sign in enumerate(":#,[]{}'\"")}
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_QUOTE = "Put a formula in 'single quotes' if it starts with [ { | or >, or holds `: `."


@dataclass(frozen=True)
class Field:
    node: yaml.Node
    origin: Place
    name: str

    @property
    def place(self) -> Place:
        return self.origin.below(self.node.start_mark.line)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def _is_empty(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.value.strip()

    def error(self, message: str) -> SheetError:
        return SheetError(self.place, message)

    def text(self) -> Text:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"`{self.name}` should be one piece of text. {_QUOTE}")
        if self._is_empty:
            raise self.error(f"`{self.name}` is empty. Give it a value, or remove it.")
        text = self.node.value.translate(_SHOW)
        if self.node.style == '"' and not text.isprintable():
            raise self.error("Double quotes eat backslashes. Use 'single quotes', or none.")
        return Text(text.strip(), self.place.below(self.node.style in ("|", ">")))

    def choice(self, options: Collection[str]) -> str:
        text = self.text().text
        if text.lower() not in options:
            raise self.error(f"`{self.name}` cannot be `{text}`. {suggestion(text, options)}")
        return text.lower()

    def items(self) -> list[Field]:
        """The entries of a list. Anything else is a list of one."""
        if self.is_list:
            return [replace(self, node=node) for node in self.node.value]
        return [] if self._is_empty else [self]

    def texts(self) -> tuple[Text, ...]:
        return tuple(item.text() for item in self.items())

    def mapping(self, allowed: Collection[str] | None = None) -> dict[str, Field]:
        if self._is_empty:
            return {}
        if not self.is_mapping:
            raise self.error(f"Write {self.name} as `name: value` lines, with a space after `:`.")
        found: dict[str, Field] = {}
        for key_node, node in self.node.value:
            key = replace(self, node=key_node)
            name = key.text().text
            if name in found:
                raise key.error(f"`{name}` is given twice. Remove one.")
            if allowed is not None and name not in allowed:
                raise key.error(f"No key `{name}` in {self.name}. {suggestion(name, allowed)}")
            found[name] = Field(node, self.origin, name)
        return found


def _refuse_aliases_and_depth(text: str, start: Place) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        place = start.below(event.start_mark.line if event.start_mark else 0)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise SheetError(place, "A value that starts with `*` needs 'single quotes'.")
        if depth > _MAX_DEPTH:
            raise SheetError(place, f"This is nested more than {_MAX_DEPTH} deep.")


def read_yaml(source: Text, name: str) -> Field:
    masked = PLACEHOLDER.sub(lambda found: found[0].translate(_HIDE), source.text).expandtabs(4)
    try:
        _refuse_aliases_and_depth(masked, source.place)
        node = yaml.compose(masked, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = source.place.below(mark.line if mark else 0)
        raise SheetError(place, f"Not valid YAML: {error.problem}. {_QUOTE}") from None
    except yaml.reader.ReaderError as error:
        raise SheetError(source.place_at(error.position), "Remove the control character.") from None
    if node is None:
        raise SheetError(source.place, f"There is nothing in {name}.")
    return Field(node, source.place, name)
