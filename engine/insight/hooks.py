from collections.abc import Sequence

from engine.core.context import Context
from engine.core.hooks import Hooks
from engine.core.receipts import blank_receipts
from engine.insight import gaps, noticing


def _on_purge(ctx: Context, texts: Sequence[str]) -> None:
    gaps.forget_quotes(ctx, texts)
    # A briefing kept for retries can quote a text in a gap, trigger or conflict without naming its memory.
    blank_receipts(ctx.db, {"briefing"})


HOOKS = Hooks(
    on_results=gaps.note_recall,
    on_purge=_on_purge,
    upkeep={"patterns": noticing.mine_patterns, "triggers": noticing.raise_triggers},
)
