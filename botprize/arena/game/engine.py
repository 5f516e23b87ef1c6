"""One player's ViZDoom engine, which advances one tic at a time, on request."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import vizdoom
from numpy.typing import NDArray
from vizdoom import Button, GameVariable

from botprize.arena.equipment import FIST, WEAPONS, Kind
from botprize.arena.game.engine_cleanup import unlink_shared_memory
from botprize.arena.game.match_plan import MAX_PLAYERS, MatchError
from botprize.arena.game.messages import PlayerSetup
from botprize.arena.geometry import Point
from botprize.arena.maps import wad
from botprize.arena.world import Action, Body

ENGINE_ERRORS = (
    vizdoom.ViZDoomErrorException,
    vizdoom.ViZDoomUnexpectedExitException,
    vizdoom.ViZDoomIsNotRunningException,
    vizdoom.MessageQueueException,
    vizdoom.SharedMemoryException,
    vizdoom.FileDoesNotExistException,
)
_RULES = (
    "-deathmatch -netmode 0 +sv_forcerespawn 1 +viz_respawn_delay 1 +sv_spawnfarthest 1 +sv_itemrespawn 1 "
    "+sv_weaponstay 0 +sv_noautoaim 1 +sv_jump 2 +sv_crouch 2 +sv_freelook 2"
)
#: All players look alike, and no scoreboard shows their names. The engine's time-outs are long because the referee is
#: the one that detects a hung match.
_PLAYER = (
    "+colorset 0 +sb_deathmatch_enable 0 +cl_noprediction 1 +freelook 1 +neverswitchonpickup 1 "
    "+viz_connect_timeout 600 +viz_sync_timeout 600000"
)
_HARDEST_BOT = "{\nname Hardest\naiming 100\nperfection 100\nreaction 100\nisp 100\ncolorset 0\n}\n"
_BUTTONS = "SPEED MOVE_FORWARD MOVE_BACKWARD MOVE_LEFT MOVE_RIGHT TURN_LEFT_RIGHT_DELTA LOOK_UP_DOWN_DELTA"
_BUTTONS += " ATTACK JUMP CROUCH " + " ".join(f"SELECT_WEAPON{weapon.slot}" for weapon in WEAPONS)
_VARIABLES = (
    *"POSITION_X POSITION_Y POSITION_Z VELOCITY_X VELOCITY_Y ANGLE PITCH HEALTH ARMOR SELECTED_WEAPON".split(),  # noqa: SIM905
    *"ON_GROUND DEAD FRAGCOUNT DAMAGECOUNT DAMAGE_TAKEN".split(),  # noqa: SIM905
    *(f"{name}{weapon.slot}" for weapon in WEAPONS for name in ("WEAPON", "AMMO")),
    *(f"PLAYER{number + 1}_FRAGCOUNT" for number in range(MAX_PLAYERS)),
)
_BY_WEAPON_SLOT = {weapon.slot: weapon for weapon in WEAPONS}
#: A bot that is not filmed gets a small picture, for speed. Its field of view is the same as everyone's.
_UNWATCHED_HEIGHT = 144
#: The map is dark, and the engine's own gamma setting does not reach the frames that it hands over.
_GAMMA = 1.6
_GAMMA_TABLE = bytes(round(255 * (level / 255) ** (1 / _GAMMA)) for level in range(256))


@dataclass(slots=True)
class Reading:
    """The engine's state after a tic. Scores and damage are totals."""

    me: Body
    is_alive: bool = True
    score: int = 0
    score_of_others: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0
    pickups: list[Kind] = field(default_factory=list)
    labels: list[Any] = field(default_factory=list)
    frame: NDArray[np.uint8] | None = None


class Engine:
    def __init__(self, setup: PlayerSetup, port: int, *, is_watched: bool) -> None:
        """Start the engine, and wait until all the players have joined."""
        entrant = setup.plan.entrants[setup.seat]
        self._is_watched = is_watched
        self._pickups = wad.pickup_messages()
        self._last, self._drew = Action(), False
        self._acts_late = len(setup.plan.entrants) > 1
        self._game = game = vizdoom.DoomGame()
        game.set_doom_game_path(str(wad.engine_file("freedoom2.wad")))
        game.set_doom_scenario_path(str(wad.map_file()))
        game.set_doom_map(wad.MAP)
        game.set_seed(setup.plan.seed % 2**32)
        game.set_available_buttons([getattr(Button, name) for name in _BUTTONS.split()])
        game.set_available_game_variables([getattr(GameVariable, name) for name in _VARIABLES])
        self._set_up_screen(setup.plan.height if self._is_watched else _UNWATCHED_HEIGHT)
        game.add_game_args(_arguments(setup, port, entrant.alias))
        game.init()
        # Python and the engine have both opened the shared memory by now. Unlinking it means that nothing is left
        # behind, even if they are killed.
        unlink_shared_memory(game.get_instance_id())
        if setup.plan.with_engine_bot and setup.seat == 0:
            game.send_game_command("addbot Hardest")

    def read(self) -> Reading:
        state = self._game.get_state()
        if state is None or state.game_variables is None:
            raise MatchError("its engine left the map")
        value = dict(zip(_VARIABLES, state.game_variables.tolist(), strict=True))
        scores = sum(value[name] for name in _VARIABLES[-MAX_PLAYERS:])
        notices = (state.notifications_buffer or "").splitlines()
        return Reading(
            self._body(value),
            is_alive=not value["DEAD"],
            score=int(value["FRAGCOUNT"]),
            score_of_others=int(scores - value["FRAGCOUNT"]),
            damage_dealt=int(value["DAMAGECOUNT"]),
            damage_taken=int(value["DAMAGE_TAKEN"]),
            pickups=[self._pickups[notice] for notice in notices if notice in self._pickups],
            labels=state.labels or [],
            frame=_brightened(state.screen_buffer) if self._is_watched else None,
        )

    def step(self, action: Action, me: Body) -> None:
        action.limit()
        # The engine changes weapon only when the key goes down, so the key is released between attempts.
        drawn = action.weapon if action.weapon != me.weapon and not self._drew else None
        self._last, self._drew = action, drawn is not None
        keys = (True, action.forward > 0, action.forward < 0, action.left > 0, action.left < 0)
        rest = (action.fire, action.jump, action.crouch, *(weapon == drawn for weapon in WEAPONS))
        self._game.make_action([*map(float, keys), -action.turn, action.tilt, *(float(bool(key)) for key in rest)])

    def _body(self, value: dict[str, float]) -> Body:
        # In a network game the engine applies each action a tic late. The pending turn is added, since a player knows
        # how far they have just moved the mouse.
        pending = self._last if self._acts_late else Action()
        return Body(
            Point(value["POSITION_X"], value["POSITION_Y"]),
            angle=(value["ANGLE"] + pending.turn) % 360,
            pitch=pending.tilt - value["PITCH"],
            z=value["POSITION_Z"],
            velocity=Point(value["VELOCITY_X"], value["VELOCITY_Y"]),
            health=max(int(value["HEALTH"]), 0),
            armour=int(value["ARMOR"]),
            weapon=_BY_WEAPON_SLOT.get(int(value["SELECTED_WEAPON"]), FIST),
            rounds={gun: int(value[f"AMMO{gun.slot}"]) for gun in WEAPONS if value[f"WEAPON{gun.slot}"]},
            on_ground=bool(value["ON_GROUND"]),
            crouching=bool(self._last.crouch),
        )

    def _set_up_screen(self, height: int) -> None:
        game = self._game
        game.set_window_visible(False)
        game.set_screen_resolution(getattr(vizdoom.ScreenResolution, f"RES_{height * 16 // 9}X{height}"))
        formats = vizdoom.ScreenFormat
        game.set_screen_format(formats.RGB24 if self._is_watched else formats.DOOM_256_COLORS8)
        game.set_render_hud(self._is_watched)
        game.set_render_minimal_hud(True)
        game.set_render_crosshair(self._is_watched)
        game.set_render_messages(False)
        game.set_render_screen_flashes(False)
        game.set_labels_buffer_enabled(True)
        game.set_notifications_buffer_enabled(True)
        game.set_notifications_buffer_size(1)


def _brightened(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.frombuffer(bytearray(frame.data).translate(_GAMMA_TABLE), np.uint8).reshape(frame.shape)


def _arguments(setup: PlayerSetup, port: int, alias: str) -> str:
    player = f"{_PLAYER} +name {re.sub('[^A-Za-z0-9]', '_', alias)[:15]}"
    if setup.seat:
        return f"-join 127.0.0.1:{port} {player}"
    Path("bots.cfg").write_text(_HARDEST_BOT)
    return f"-host {len(setup.plan.entrants)} -port {port} {_RULES} +viz_bots_path bots.cfg {player}"
