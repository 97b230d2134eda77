"""Running the children side by side. Each starts once its prerequisites are joined."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from thin_kernel.cleave.child import run_child
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.context import CleaveContext
from thin_kernel.cleave.model import Child
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.process.supervisor import Supervisor


def dispatch(context: CleaveContext) -> None:
    parts = context.run.parts
    left = [child for child in context.run.plan.children if not parts[child.id].is_over]
    running: dict[Future[None], Child] = {}
    with ThreadPoolExecutor(context.settings.profile.max_parallel_tasks) as pool:
        try:
            while True:
                for child in [child for child in left if not _unmet(context, child)]:
                    left.remove(child)
                    running[pool.submit(_unless_done, context, child)] = child
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    id = running.pop(future).id
                    future.result()
                    if parts[id].state == "done":
                        with context.turn:
                            context.join(id, parts[id])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while any(future.running() for future in running):
                Supervisor.close_all()
                wait(running, timeout=0.1)
    for child in left:
        message = f"{child.id} did not start, since {listed(_unmet(context, child))} is not joined."
        parts[child.id].state = "blocked"
        parts[child.id].findings = [Finding(catalogue.CLEAVE_PREREQUISITE, Outcome.NOTE, message, f"{RESUME}.")]
    context.save()


def _unless_done(context: CleaveContext, child: Child) -> None:
    if context.run.parts[child.id].state != "done":
        run_child(context, child)


def _unmet(context: CleaveContext, child: Child) -> list[str]:
    return [id for id in child.depends_on if not context.run.parts[id].is_over]
