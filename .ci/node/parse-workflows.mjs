// Holds workflow and action files to GitHub's own parser. That package imports JSON, so bundle this to run it.
import { readFileSync } from "node:fs";
import { NoOperationTraceWriter, parseWorkflow } from "@actions/workflow-parser";
import { parseAction } from "@actions/workflow-parser/actions/action-parser";

for (const name of process.argv.slice(2)) {
  const parse = name.endsWith("action.yml") ? parseAction : parseWorkflow;
  const { context } = parse({ name, content: readFileSync(name, "utf8") }, new NoOperationTraceWriter());
  for (const error of context.errors.getErrors()) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
