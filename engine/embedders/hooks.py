from engine.core.hooks import Hooks
from engine.embedders import advice, migration

HOOKS = Hooks(
    jobs={migration.KIND: migration.step},
    background=migration.drop_retired_vectors,
    warnings=advice.warnings,
    briefing=advice.briefing,
)
