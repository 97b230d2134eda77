"""What every language needs to have its changed code measured: statements, exemptions, mutants and their switches."""
