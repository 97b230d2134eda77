"""What is particular to one of Node's runners."""

from tests.support.repo import kernel
from tests.support.stacks import STACKS

IN_SOURCE = """
export const total = (amount: number) => BODY;

if (import.meta.vitest) {
  const { test, expect } = import.meta.vitest;
  test("small", () => { expect(total(50)).toBe(50); });
  MORE
}
"""


def test_vitests_tests_in_a_source_file_prove_it(repo):
    stack = STACKS["vitest"]
    config = {"vitest.config.js": "export default { test: { includeSource: ['src/*.ts'] } };\n"}
    stack.start(repo, config | {stack.code_path: IN_SOURCE.replace("BODY", "amount").replace("MORE", "")})
    more = 'test("discount", () => { expect(total(200)).toBe(180); });'
    repo.commit(
        "fix: add discounts", {stack.code_path: IN_SOURCE.replace("BODY", stack.discounted).replace("MORE", more)}
    )
    verdict = kernel("check", repo)
    assert (verdict.outcome, verdict.red) == ("pass", {"src/cart.ts > discount": "assertion"})
    assert verdict.functions == {"total": "tested"}


def test_a_mocha_file_that_requires_a_new_module_is_missing(repo, red_and_green_only):
    stack = STACKS["mocha"]
    tests = stack.tests(("tax", stack.asserts("tax", 30, 6)), uses=["tax"]).replace("src/cart", "src/tax")
    stack.start(repo).commit("feat: add tax", {"src/tax.js": stack.code(("tax", "amount / 5")), "test/tax.js": tests})
    assert kernel("check", repo).red == {"test/tax.js > tax": "missing"}


def test_ava_is_heard_when_its_workers_are_processes(repo, red_and_green_only):
    stack = STACKS["ava"]
    stack.start(repo, {"ava.config.js": "export default { workerThreads: false };\n"})
    repo.commit("feat: add discounts", stack.change())
    assert kernel("check", repo).red == {"test/cart.test.js > discount": "assertion"}
