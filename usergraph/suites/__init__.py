"""Making goals: from policies and logs, by searching for failures, and by shrinking one."""
