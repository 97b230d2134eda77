"""An agent program for the tests. A JSON file says what it does each time that it is asked, by purpose and child."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

folder, prompt = Path(sys.argv[1]), sys.stdin.read()
key = " ".join(filter(None, (os.environ["KERNEL_PURPOSE"], os.environ.get("KERNEL_CHILD"))))
asked = len(list(folder.glob(f"{key}.*.asked")))
seen = {"prompt": prompt, "model": os.environ["KERNEL_MODEL"], "files": os.listdir(), "env": dict(os.environ)}
(folder / f"{key}.{asked}.asked").write_text(json.dumps(seen))
steps = json.loads((folder / "script.json").read_text())[key]
step = steps[min(asked, len(steps) - 1)]
for name, text in step.get("files", {}).items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
subprocess.run(step.get("shell", ""), shell=True)
time.sleep(step.get("sleep", 0))
say = step.get("say", "Done.")
print(say if isinstance(say, str) else f"Here it is:\n```json\n{json.dumps(say)}\n```")
sys.exit(step.get("exit", 0))
