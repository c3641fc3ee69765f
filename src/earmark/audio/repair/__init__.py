"""Reading what FFmpeg alone gets wrong: damaged, joined, triggered and piped files, and videos."""
