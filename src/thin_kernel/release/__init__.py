"""From the commits since the last tag to a finished release."""
