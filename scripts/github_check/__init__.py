"""`scripts/check-github`: tries on a real GitHub what the tests can only try on a fake one."""
