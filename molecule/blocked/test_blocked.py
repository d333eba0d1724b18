def test_the_report_names_the_one_cause_and_a_remedy(report, variables):
    (finding,) = (each for each in report["findings"] if each["severity"] != "info" or each["id"] == "no_amd_gpu")
    assert finding["id"] == variables["lab_finding"]
    assert finding["remedy"]
    assert report["plan"]["verdict"] == ("skipped" if finding["id"] == "no_amd_gpu" else "blocked")
    assert report["validation"] is None
