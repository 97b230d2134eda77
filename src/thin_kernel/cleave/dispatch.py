"""Running the children side by side. Each starts once its prerequisites are joined."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from thin_kernel.cleave.child import run_child
from thin_kernel.cleave.conflicts import RESUME
from thin_kernel.cleave.model import Child
from thin_kernel.cleave.site import Site
from thin_kernel.findings import Finding, Outcome, catalogue, listed
from thin_kernel.process.supervisor import Supervisor


def dispatch(site: Site) -> None:
    parts = site.run.parts
    left = [child for child in site.run.plan.children if not parts[child.id].is_over]
    running: dict[Future[None], Child] = {}
    with ThreadPoolExecutor(site.settings.profile.max_parallel_tasks) as pool:
        try:
            while True:
                for child in [child for child in left if not _unmet(site, child)]:
                    left.remove(child)
                    running[pool.submit(_unless_done, site, child)] = child
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    id = running.pop(future).id
                    future.result()
                    if parts[id].state == "done":
                        with site.turn:
                            site.join(id, parts[id])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while any(future.running() for future in running):
                Supervisor.close_all()
                wait(running, timeout=0.1)
    for child in left:
        message = f"{child.id} did not start, since {listed(_unmet(site, child))} is not joined."
        parts[child.id].state = "blocked"
        parts[child.id].findings = [Finding(catalogue.CLEAVE_PREREQUISITE, Outcome.NOTE, message, f"{RESUME}.")]
    site.save()


def _unless_done(site: Site, child: Child) -> None:
    if site.run.parts[child.id].state != "done":
        run_child(site, child)


def _unmet(site: Site, child: Child) -> list[str]:
    return [id for id in child.depends_on if not site.run.parts[id].is_over]
