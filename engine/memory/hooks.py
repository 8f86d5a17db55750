from engine.core.hooks import Hooks
from engine.memory import backlog, duplicates, upkeep

HOOKS = Hooks(
    on_change=backlog.note_changes,
    upkeep={"expire": upkeep.expire, duplicates.STEP: duplicates.consolidate},
    follows=[duplicates.STEP],
)
