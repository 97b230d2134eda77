"""The fake GitHub's operations on workflow runs."""

from tests.support.github.rest import refuse, route


@route("GET actions/workflows/{workflow_id}/runs", "actions")
def workflow_runs(r, file):
    runs = [run for run in reversed(r.github.runs) if run["path"].endswith(f"/{file}")] or refuse(404, "Not Found")
    filters = {key: r.query[key] for key in ("event", "head_sha") if key in r.query}
    return {"workflow_runs": [run for run in runs if filters.items() <= run.items()]}


@route("GET actions/runs", "actions")
def runs_of_commit(r):
    return {"workflow_runs": [run for run in r.github.runs if run["head_sha"] == r.query["head_sha"]]}


@route("GET actions/runs/{run_id}", "actions")
def get_run(r, id):
    return next((run for run in r.github.runs if run["id"] == int(id)), None) or refuse(404, "Not Found")


@route("GET actions/runs/{run_id}/artifacts", "actions")
def artifacts(r, id):
    return _listed(each for each in r.github.artifacts if each["workflow_run"]["id"] == int(id))


@route("GET actions/artifacts", "actions")
def all_artifacts(r):
    return _listed(each for each in reversed(r.github.artifacts) if each["name"] == r.query["name"])


def _listed(artifacts):
    return {"artifacts": [{key: each[key] for key in each if key != "zip"} for each in artifacts]}


@route("GET actions/artifacts/{artifact_id}/{archive_format}", "actions", 302)
def download(r, id, format):
    return f"{r.github.url}/blobs/{id}"


@route("GET actions/permissions/workflow", "administration")
def workflow_permissions(r):
    return {
        "default_workflow_permissions": r.github.default_token,
        "can_approve_pull_request_reviews": r.github.actions_may_open_pulls,
    }


def _named_commits(r, folder):
    action = r.github.action or refuse(404, "Not Found")
    names = action.git("for-each-ref", "--format=%(refname:short)", folder).split()
    return [{"name": name, "commit": {"sha": action.git("rev-parse", f"{name}^{{commit}}")}} for name in names]


@route("GET tags", "metadata")
def tags(r):
    return _named_commits(r, "refs/tags")


@route("GET branches", "metadata")
def branches(r):
    return _named_commits(r, "refs/heads")


@route("GET compare/{basehead}", "metadata")
def compare(r, basehead):
    """Like GitHub, it compares any commit that it holds, a fork's too."""
    action = r.github.action
    if basehead.partition("...")[2] not in action.git("rev-list", "--all").split():
        refuse(404, "Not Found")
    behind, ahead = map(int, action.git("rev-list", "--left-right", "--count", basehead).split())
    status = ["identical", "behind", "ahead", "diverged"][bool(behind) + 2 * bool(ahead)]
    return {"status": status, "merge_base_commit": {"sha": action.git("merge-base", *basehead.split("..."))}}


@route("POST actions/workflows/{workflow_id}/dispatches", "actions")
def dispatch(r, file):
    assert r.body["return_run_details"]
    sha = r.github.bare.git("rev-parse", f"{r.body['ref']}^{{commit}}")
    if "workflow_dispatch" not in (r.github.workflows(sha).get(file) or refuse(404, "Not Found"))["on"]:
        refuse(422, "Workflow does not have 'workflow_dispatch' trigger")
    run = r.github.start_run(file, "workflow_dispatch", sha, r.body["ref"].removeprefix("refs/tags/"))
    r.github.on_run(run)
    return {"workflow_run_id": run["id"], "html_url": run["html_url"]}


@route("POST actions/runs/{run_id}/rerun-failed-jobs", "actions", 201)
def run_again(r, id):
    run = next(run for run in r.github.runs if run["id"] == int(id))
    if run["status"] != "completed":
        refuse(403, "This workflow is already running")
    run.update(run_attempt=run["run_attempt"] + 1, status="in_progress", conclusion=None)
    r.github.on_run(run)
    return {}


@route("GET actions/runs/{run_id}/jobs", "actions")
def jobs(r, id):
    found = [job for job in r.github.jobs if job["run_id"] == int(id)]
    shown = [{key: job[key] for key in ("id", "name", "conclusion", "steps") if key in job} for job in found]
    return {"jobs": [job | {"check_run_url": f"check-runs/{job['id']}"} for job in shown]}


@route("GET actions/caches", "actions")
def caches(r):
    return {"actions_caches": [{"ref": ref} for ref in r.github.caches if r.query.get("ref", ref) == ref]}


@route("GET actions/jobs/{job_id}/logs", "actions", 302)
def log(r, id):
    return f"{r.github.url}/blobs/{id}" if _job(r, id)["log"] else refuse(404, "Not Found")


@route("GET check-runs/{check_run_id}/annotations", "checks")
def annotations(r, id):
    return [{"annotation_level": "failure", "message": text} for text in [_job(r, id)["annotation"]] if text]


def _job(r, id):
    """Another app's check run is no job, and has no log."""
    return next((job for job in r.github.jobs if job["id"] == int(id)), {"log": "", "annotation": None})
