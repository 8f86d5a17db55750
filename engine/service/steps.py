"""Every step that one domain adds to the work of another, in the order in which they run."""

from functools import partial

from engine.admin import embedders, other_languages
from engine.admin.access import keys, namespaces
from engine.admin.atlas import published as atlas
from engine.admin.backups import automatic, mending
from engine.admin.backups import state as backups
from engine.assistant import conversation, feedback, idle_upkeep, procedures, reminder, tasks
from engine.assistant.decay import strength
from engine.assistant.decay.archiving import archive_faded
from engine.assistant.insight import gaps, noticing
from engine.assistant.skills import status as skills
from engine.assistant.skills.audit import count_early_refusal
from engine.collections import hooks as collections
from engine.collections.indexes import sweep
from engine.core import audit_log, clock_leaps, leftovers, quotas
from engine.core.hooks import Hooks
from engine.core.job_runner import run_jobs
from engine.core.jobs import blank_quotes
from engine.exchange.chats import chat
from engine.exchange.chats import removing as chats
from engine.exchange.documents import hooks as documents
from engine.exchange.documents import import_job as document_job
from engine.exchange.media import recognising
from engine.exchange.media.images import IMAGE
from engine.exchange.media.models import release_idle_models
from engine.exchange.media.speech import SPEECH
from engine.exchange.sync import hooks as sync
from engine.knowledge import split_and_merge
from engine.knowledge.conflicts import categories, detection, judging, ordering
from engine.knowledge.conflicts import hooks as conflicts
from engine.knowledge.graph import answers, cooccurrence, deriving
from engine.knowledge.graph import hooks as graph
from engine.memory import backlog, duplicates, session_tools
from engine.memory.files import hooks as files
from engine.memory.removal import expire
from engine.memory.scanning.guard import refuse_credentials
from engine.recall import chats as chat_turns
from engine.recall import related
from engine.service.locking import stay_within_lock
from engine.service.operations import on_first_use

HOOKS = Hooks(
    # A store: `memory.storing.store` saves the memory, these run, and the whole commits or none of it does.
    # Any other change to a memory takes the same steps.
    on_change=(
        # Guards come first, so that a refused text costs no work and reaches no cache.
        stay_within_lock,
        refuse_credentials,
        quotas.check_quotas,
        # It starts a search, which runs beside the later steps and the commit.
        related.look_for_related,
        conflicts.report_conflicts,
        deriving.on_change,
        backlog.note_changes,
        atlas.count_commit,
        reminder.remind,
    ),
    # A recall: `recall.answering.answer` reads the query, searches with `standing` to break near-ties, adds later
    # notes and cuts. Then `on_results` runs, and the reply is fitted to its budget.
    standing=(strength.standing, feedback.standing, procedures.standing),
    on_results=(
        # It adds hits and reorders them, so it precedes every step that reads them.
        ordering.flag_hits,
        split_and_merge.show_once,
        feedback.mark_flagged,
        files.mark_hits,
        chat_turns.mark_turns,
        strength.note_hits,
        # A relation can answer a question that no memory fits well. Only after that is a weak answer a gap.
        answers.add_relations,
        gaps.note_recall,
        other_languages.note_on_recall,
        namespaces.note_if_unknown,
        reminder.remind,
    ),
    upkeep={
        # What has lapsed goes first, and duplicates next, so that the later steps look only at what stays.
        "expire": expire,
        "sessions": session_tools.end_idle,
        "chats": chats.expire,
        "decay": archive_faded,
        duplicates.STEP: duplicates.consolidate,
        categories.STEP: detection.find_conflicts,
        cooccurrence.STEP: cooccurrence.relate_step,
        "patterns": noticing.mine_patterns,
        # It reports on what the other steps found.
        "triggers": noticing.raise_triggers,
    },
    follows=(cooccurrence.STEP, duplicates.STEP),
    on_purge=(
        atlas.withdraw_all,
        lambda _ctx, _texts: judging.forget_texts(),
        chats.forget_emptied,
        documents.forget_emptied,
        files.discard_uploads,
        lambda ctx, _texts: deriving.tidy(ctx),
        gaps.on_purge,
        blank_quotes,
        collections.discard_indexes,
        on_first_use("exchange.transfer.import_job:blank_reports"),
        # It passes on what the steps above have deleted.
        sync.on_purge,
    ),
    after_purge=(automatic.after_purge,),
    # In the lists below, order decides only the order of a reply's fields and entries.
    quoting=(
        conversation.find_quotes,
        feedback.find_quotes,
        files.find_quotes,
        collections.find_quotes,
        session_tools.find_quotes,
        skills.find_quotes,
        tasks.find_quotes,
    ),
    details=(
        conflicts.details,
        chat_turns.details,
        strength.details,
        documents.details,
        feedback.details,
        files.details,
        graph.details,
        procedures.details,
    ),
    briefing=(conflicts.briefing, other_languages.briefing, tasks.briefing, sync.briefing),
    stats=(
        chat.stats,
        conflicts.stats,
        conversation.stats,
        documents.stats,
        feedback.stats,
        files.stats,
        graph.stats,
        collections.stats,
        session_tools.stats,
        skills.stats,
        tasks.stats,
    ),
    warnings=(
        keys.warnings,
        backups.warnings,
        other_languages.warnings,
        embedders.warnings,
        skills.warnings,
        sync.warnings,
    ),
    # A kind is stored with its queued jobs, so it must never be renamed.
    jobs={
        document_job.KIND: document_job.step,
        "import": on_first_use("exchange.transfer.import_job:step"),
        embedders.KIND: embedders.step,
        SPEECH.tool: partial(recognising.step, SPEECH),
        IMAGE.tool: partial(recognising.step, IMAGE),
    },
    on_start=(clock_leaps.load_clock, atlas.remove_stale_files, sweep, skills.announce, sync.on_start),
    on_stop=(
        clock_leaps.save_clock,
        collections.close_indexes,
    ),
    on_refusal=(count_early_refusal,),
    background=(
        audit_log.keep_audit_log,
        clock_leaps.save_clock,
        leftovers.empty_log_when_quiet,
        idle_upkeep.think_when_idle,
        mending.finish_repair,
        automatic.back_up_when_idle,
        embedders.drop_retired_vectors,
        files.sweep_uploads,
        run_jobs,
        release_idle_models,
        collections.keep_records_indexed,
        sync.sync_by_itself,
    ),
)
