from playwright.sync_api import expect


def test_the_owner_schedules_a_mix_edits_it_and_removes_it(page, server, markup, tmp_path):
    page.goto(server.link())
    page.get_by_role("link", name="Mix", exact=True).click()
    page.get_by_role("button", name="Schedule").click()
    sheet = page.get_by_role("dialog")
    sheet.get_by_label("Name").fill(markup)
    sheet.get_by_label("Folder", exact=True).fill(str(tmp_path))
    sheet.get_by_label("When").fill("often")
    sheet.get_by_role("button", name="Save").click()
    expect(sheet.get_by_role("alert")).to_contain_text("not a schedule")
    assert "422" in page.errors.pop()
    sheet.get_by_label("When").fill("mon, thu 6:30")
    sheet.get_by_role("button", name="Save").click()

    mixes = page.get_by_role("list", name="Scheduled mixes")
    expect(mixes).to_contain_text("20 tracks on")
    expect(mixes).to_contain_text(markup)
    expect(mixes).to_contain_text("Mon, Thu 06:30")

    mixes.get_by_role("button").click()
    page.get_by_role("button", name="Edit").click()
    sheet.get_by_label("Tracks").fill("7")
    sheet.get_by_text("Seeds and sliders").click()
    sheet.get_by_role("combobox", name="Add a song").fill("song 12")
    page.keyboard.press("Enter")
    expect(sheet.get_by_role("list", name="Seeds")).to_contain_text("Song 12")
    sheet.get_by_role("button", name="Save").click()
    expect(mixes).to_contain_text("7 tracks on")
    expect(mixes).to_contain_text("Song 12")
    [file] = tmp_path.iterdir()
    assert file.read_text().count("#EXTINF") == 7

    mixes.get_by_role("button").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Nothing is scheduled")).to_be_visible()
