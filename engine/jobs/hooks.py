from engine.core.hooks import Hooks
from engine.jobs.runner import run_jobs

HOOKS = Hooks(background=run_jobs)
