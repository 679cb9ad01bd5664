"""`skillc test --clients` on a real tool, with each result printed."""


def tested(project, tool, *options):
    run = project.run("test", *options, "--clients", tool, "--json")
    assert "results" in run.json, run.text
    for finding in run.json["diagnostics"]:
        print(f"  {finding['severity']}: {finding['message']}")
    results = [one for one in run.json["results"] if one["tool"] == tool]
    for one in results:
        print("  {status:8}{skill}: {test}  {detail}".format(**one), flush=True)
    return run.status, results
