"""The data of studies: shipped snapshots, UCI downloads, and generated clusters."""
