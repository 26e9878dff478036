"""What knows nothing of posts: arrays, compiled kernels, threads, progress, files and saved objects."""
