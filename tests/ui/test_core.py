def test_the_page_shows_the_skills(project, serve):
    ui = serve(project.skill("review"))
    assert [one["name"] for one in ui.call("overview")["skills"]] == ["review"]
    ui.open().until_text("review")
