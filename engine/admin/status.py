"""The tools that report on the engine: what it can do, how much it holds, and whether recall is at its best."""

from dataclasses import asdict

from sqlalchemy import Connection, func, select

from catalog.extras import is_installed
from catalog.values import Reply
from engine.admin import other_languages
from engine.admin.backups.state import backup_state
from engine.admin.embedders import latest_migration
from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.key_holders import expiry_of
from engine.core.replies import Page, present
from engine.core.services import Services
from engine.recall.weights import MODES, WEIGHTS
from engine.storage.indexing.passages import TO_EMBED, count_waiting, waiting
from engine.storage.sql import byte_length
from engine.storage.tables.memories import memories, memory_tags
from engine.storage.tables.system import namespaces
from engine.text.languages import LANGUAGES
from settings.version import version


def capabilities(ctx: Context) -> Reply:
    services, features = ctx.services, ctx.services.catalog.features.values()
    lacking = {f.name: f.remedy(services.settings) for f in features if not is_installed(f.modules)}
    return present(missing_extras=lacking) | {
        "version": version(),
        "operations": [tool.name for tool in services.catalog if tool.operation],
        "model": services.indexes.space.name,
        "languages": list(LANGUAGES),
        "scoring": list(MODES),
        "features": {feature.name: feature.is_on(services.settings) for feature in features},
    }


def whoami(ctx: Context) -> Reply:
    caller = ctx.caller
    has_default = caller.permits(caller.namespace)
    if not has_default:
        ctx.notes.append(
            f"This key may not use {caller.namespace}. Set RECALLERY_NAMESPACE to one of its own, or pass namespace."
        )
    return present(
        name=caller.name,
        scope=caller.scope.label,
        namespaces=caller.patterns,
        expires=ctx.full_time(expiry_of(caller)),
        writes_to=has_default and caller.namespace,
        searches=caller.searches or ["*"],
        timezone=str(caller.zone),
        session_id=caller.session_id,
    )


def stats(ctx: Context, *, tag_limit: int = 30) -> Reply:
    mine = ctx.searched(memories.c.namespace)
    states = {"memories": "active", "archived": "archived", "superseded": "superseded", "trash": "trash"}
    counts = select(*(func.count().filter(in_state(state, ctx.now)) for state in states.values()))
    reply: Reply = dict(zip(states, ctx.db.execute(counts.select_from(memories).where(mine)).one(), strict=True))
    types = select(memories.c.type, func.count()).where(mine, in_state("active", ctx.now)).group_by(memories.c.type)
    reply["by_type"] = {row[0]: row[1] for row in ctx.db.execute(types)}
    reply |= _tags(ctx, tag_limit)
    for hook in ctx.services.hooks.stats:
        reply |= hook(ctx)
    return reply | {"weights": asdict(WEIGHTS)}


def _tags(ctx: Context, limit: int) -> Reply:
    tag = memory_tags.c.tag
    used = select(tag, func.count()).join(memories).where(ctx.active_memories()).group_by(tag)
    rows = ctx.db.execute(used.order_by(func.count().desc(), tag)).all()
    if len(rows) > limit:
        ctx.notes.append(f"These are the {limit} most used of {len(rows)} tags; tag_limit shows more.")
    return present(tags={row[0]: row[1] for row in rows[:limit]})


def list_namespaces(ctx: Context, *, page: Page) -> Reply:
    rows = ctx.db.execute(
        select(
            namespaces.c.name,
            func.count(memories.c.seq).filter(in_state("active", ctx.now)).label("memories"),
            func.count(memories.c.seq).filter(in_state("trash", ctx.now)).label("trash"),
            func.coalesce(func.sum(byte_length(memories.c.content)), 0).label("bytes"),
        )
        .select_from(namespaces.outerjoin(memories, memories.c.namespace == namespaces.c.name))
        .where(ctx.caller.permitted(namespaces.c.name))
        .group_by(namespaces.c.name)
        .order_by(namespaces.c.name)
    )
    return page.slice("namespaces", [row._asdict() for row in rows])


def is_ready(services: Services, db: Connection) -> bool:
    if services.database.damage():
        return False
    return services.indexes.space.loading.model is not None and db.scalar(waiting(TO_EMBED).limit(1)) is None


def health(ctx: Context) -> Reply:
    if damage := ctx.services.database.damage():
        # Only an admin of the whole engine is told its paths.
        what = "The database is damaged." if ctx.caller.is_restricted else damage.message
        warnings = [f"{what} {damage.hint}"]
        return {"ready": False, "degraded": True, "damaged": True, "warnings": warnings, "version": version()}
    return _working_state(ctx)


def _working_state(ctx: Context) -> Reply:
    indexes = ctx.services.indexes
    loading = indexes.current_space(ctx.db).loading
    warnings = [warning for hook in ctx.services.hooks.warnings for warning in hook(ctx)]
    # The rest counts other namespaces' memories, and may quote the engine's paths.
    whole = not ctx.caller.is_restricted
    if failure := loading.failure:
        warnings.append("Recall uses keywords only." + (f" {failure.message} {failure.hint}" if whole else ""))
    unreachable = indexes.follower.state == "unreachable"
    if index_warning := indexes.follower.warning:
        warnings.append(index_warning if whole else "Recall is without its vector index.")
    degraded = loading.model is None or unreachable
    status: Reply = {"ready": is_ready(ctx.services, ctx.db), "degraded": degraded, "warnings": warnings}
    status |= present(version=version(), loading=loading.model is None and failure is None)
    if not whole:
        return status
    status |= other_languages.health_fields(ctx)
    migration = latest_migration(ctx)
    return status | present(
        model=indexes.space.name,
        download=loading.downloaded and dict(zip(("bytes", "total"), loading.downloaded, strict=True)),
        unembedded=count_waiting(ctx.db, TO_EMBED),
        migration=migration if migration.get("state") in ("running", "failed") else None,
        index=indexes.follower.state,
        backups=backup_state(ctx),
    )
