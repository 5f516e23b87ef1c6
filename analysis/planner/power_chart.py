"""Power against the number of judges, laid out for an SVG that the page draws."""

import math
from dataclasses import dataclass

from analysis.reports.document import round_step
from analysis.reports.sample_size import Plan
from analysis.reports.wording import counted, percent

WIDTH, HEIGHT = 440, 290
LEFT, RIGHT, TOP, BOTTOM = 62, 420, 14, 240
_POINTS = 60
_MOST_TICKS = 5
_FEWEST_JUDGES = 2


@dataclass(frozen=True)
class Tick:
    at: int
    label: str


@dataclass(frozen=True)
class PowerChart:
    #: What is counted along the bottom.
    noun: str
    curve: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    target: Tick
    #: The size that the plan names: its place along the bottom, and the height of the curve there.
    chosen: Tick
    chosen_y: int
    description: str
    #: The power at each tick and at the chosen size, for those who cannot see the curve.
    rows: list[tuple[int, str]]
    frame = {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM}


def power_chart(plan: Plan) -> PowerChart:
    size = plan.size
    step = round_step(2 * size.judges / _MOST_TICKS)
    most = step * math.ceil(2 * size.judges / step)
    ticks = range(0, most + 1, step)
    listed = sorted({size.judges, *(judges for judges in ticks if judges >= _FEWEST_JUDGES)})
    # Power rises fastest among few judges, so the points lie closer there.
    drawn = {max(_FEWEST_JUDGES, round(most * (point / _POINTS) ** 2)) for point in range(_POINTS + 1)}
    power = {judges: plan.design.power(judges, size.clips) for judges in sorted(drawn.union(listed))}

    def x(judges: int) -> float:
        return LEFT + (RIGHT - LEFT) * judges / most

    noun = "viewer" if plan.question.side_by_side else "judge"
    each = " for each side" if plan.question.separate_judges else ""
    clips = f", with {size.clips:,} clips a player" if size.clips else ""
    target = percent(plan.question.power)
    return PowerChart(
        noun=f"{noun.capitalize()}s{each}{clips}",
        curve=" ".join(f"{x(judges):.1f},{_y(value):.1f}" for judges, value in power.items()),
        x_ticks=[Tick(round(x(judges)), f"{judges:,}") for judges in ticks],
        y_ticks=[Tick(round(_y(fifth / 5)), percent(fifth / 5)) for fifth in range(6)],
        target=Tick(round(_y(plan.question.power)), f"Target {target}"),
        chosen=Tick(round(x(size.judges)), counted(size.judges, noun)),
        chosen_y=round(_y(size.power)),
        description=f"Power against the number of {noun}s{each}{clips}. It reaches the target of {target} at "
        f"{counted(size.judges, noun)}, and is {power[most]:.0%} at {most:,}.",
        rows=[(judges, f"{power[judges]:.0%}") for judges in listed],
    )


def _y(power: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * power
