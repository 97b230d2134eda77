// Adds the kernel's reporter and selection to vitest's command line.
"use strict";

exports.start = (session) => {
  if (["list", "init", "bench", "--version", "--help"].includes(process.argv[2])) return;
  session.claim();
  if (["watch", "dev"].includes(process.argv[2])) process.argv[2] = "run";
  session.setFlag(["--watch", "-w", "--run"], "--run");
  session.setFlag(["--bail"], "--bail=0", { takesValue: true });
  if (!session.hasFlag("--reporter")) process.argv.push("--reporter=default");
  process.argv.push(`--reporter=${__dirname}/vitest-reporter.mjs`);
  if (session.selection) {
    session.selectNames();
    session.setFlag(["--passWithNoTests"], "--passWithNoTests=true");
    process.argv.push(...Object.keys(session.selection));
  }
};
