"""`--system worksheet:FILE`: an agent that is declared, after Genie Worksheets (Joshi et al. 2024)."""
