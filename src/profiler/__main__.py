from profiler.cli.main import program

program()
