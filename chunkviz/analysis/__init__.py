"""Questions about results. Each module gathers a record of facts; charts/ draws them."""
