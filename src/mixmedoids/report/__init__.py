"""From results to tables, verdicts, figures and pages."""
