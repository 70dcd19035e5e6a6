from site_builder.cli import program

if __name__ == "__main__":
    raise SystemExit(program())
