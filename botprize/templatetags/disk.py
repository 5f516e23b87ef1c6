from django import template

from botprize import disk

register = template.Library()


@register.inclusion_tag("botprize/_disk.html")
def disk_warning() -> dict[str, object]:
    free = disk.free_bytes()
    return {"is_low": free < disk.LOW_DISK_BYTES, "megabytes": f"{free // 10**6:,}"}
