"""The data that usergraph reads and stores."""
