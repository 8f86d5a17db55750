from engine.cognition import reminder
from engine.cognition.idle import think_when_idle
from engine.core.hooks import Hooks

HOOKS = Hooks(on_change=reminder.on_store, on_results=reminder.on_recall, background=think_when_idle)
