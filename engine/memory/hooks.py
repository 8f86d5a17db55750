from engine.core.hooks import Hooks
from engine.memory import backlog, upkeep

HOOKS = Hooks(on_change=backlog.note_changes, upkeep={"expire": upkeep.expire, "consolidate": upkeep.consolidate})
