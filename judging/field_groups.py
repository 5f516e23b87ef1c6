"""How a long form is laid out: under headings, with its rare settings folded away."""

from dataclasses import dataclass

from django.forms import BaseForm, BoundField


@dataclass(frozen=True)
class FieldGroup:
    """A form lists these in `field_groups`. Fields that no group names come first, under no heading."""

    heading: str
    names: tuple[str, ...]
    is_folded: bool = False


@dataclass(frozen=True)
class ShownGroup:
    heading: str
    fields: list[BoundField]
    is_folded: bool = False

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.fields)


def shown_groups(form: BaseForm) -> list[ShownGroup]:
    """The form's visible fields. A group whose fields the form has dropped is left out."""
    groups: tuple[FieldGroup, ...] = getattr(form, "field_groups", ())
    remaining = {field.name: field for field in form.visible_fields()}
    named = [
        ShownGroup(group.heading, [remaining.pop(name) for name in group.names if name in remaining], group.is_folded)
        for group in groups
    ]
    return [group for group in (ShownGroup("", list(remaining.values())), *named) if group.fields]
