"""The TDD proof: static analysis, the runs, and a pure decision."""
