"""Making, keeping and playing a mix."""

import csv
from statistics import mean

import pytest
from playwright.sync_api import expect


@pytest.fixture
def mixer(page, link):
    """The page, showing a mix."""
    page.goto(link)
    page.get_by_role("link", name="Mix", exact=True).click()
    settle(page)
    return page


def rows(page):
    return page.get_by_role("list", name="Mix", exact=True)


def settle(page):
    """Wait for the answer to the last change, and return its titles."""
    expect(rows(page)).to_have_attribute("aria-busy", "false")
    return rows(page).locator(".title").all_inner_texts()


def mean_year(page):
    settle(page)
    return mean(map(int, rows(page).locator(".year").all_text_contents()))


def choose(page, title, choice):
    page.get_by_role("button", name=f"More for {title}", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name=choice).click()


def download(page, format_name):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=format_name).click()
    return started.value


def test_search_steer_save_download_and_play(mixer):
    mixer.get_by_role("combobox", name="Add a song").fill("song 17")
    mixer.get_by_role("option", name="Song 17").click()
    mixer.get_by_label("Length").select_option("10")
    titles = settle(mixer)
    assert len(titles) == 10
    assert "Song 17" not in titles
    assert all(rows(mixer).locator(".reason").all_inner_texts())

    era = mixer.get_by_role("slider", name="Era")
    era.fill("-1")
    older = mean_year(mixer)
    mixer.get_by_role("button", name="New", exact=True).click()
    expect(era).to_have_value("1")
    newer = mean_year(mixer)
    assert older + 10 < newer
    assert int(mixer.locator(".plot .year strong").inner_text()) == pytest.approx(newer, abs=0.5)
    era.fill("0")
    assert settle(mixer) == titles

    mixer.get_by_role("button", name="Save").click()
    mixer.get_by_label("Name").fill("Søndag")
    mixer.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(mixer.get_by_text("Saved “Søndag”")).to_be_visible()
    mixer.get_by_role("link", name="Playlists").click()
    mixer.get_by_role("link", name="Søndag").click()
    expect(mixer.get_by_role("list", name="Søndag").locator(".title")).to_have_text(titles)

    file = download(mixer, "CSV")
    assert file.suggested_filename == "Søndag.csv"
    with file.path().open(encoding="utf-8-sig") as lines:
        assert [row["title"] for row in csv.DictReader(lines)] == titles

    mixer.get_by_role("button", name=f"Play {titles[3]}", exact=True).click()
    player = mixer.get_by_role("region", name="Player")
    expect(player.get_by_role("slider", name="Position")).not_to_have_value("0")
    player.get_by_role("button", name="Skip").click()
    expect(player.locator(".title")).to_have_text(titles[4])

    mixer.get_by_role("button", name="Delete").click()
    expect(mixer.get_by_text("No playlists yet")).to_be_visible()
    mixer.get_by_role("button", name="Undo").click()
    expect(mixer.get_by_role("list", name="Søndag").locator(".title")).to_have_text(titles)


def test_a_slow_reply_does_not_outlast_a_later_move(mixer):
    held = []
    mixer.route("**/v1/mix", lambda route: held.append(route), times=1)
    era = mixer.get_by_role("slider", name="Era")
    with mixer.expect_request("**/v1/mix"):
        era.fill("-1")
    for value in ("-0.5", "0.5", "1"):
        era.fill(value)
    with mixer.expect_request("**/v1/mix") as following:
        held[0].continue_()
    assert following.value.post_data_json["steer"] == {"recent": 1}
    assert mean_year(mixer) > 2000  # the library runs from 1975 to 2022


def test_pin_remove_and_ban(mixer):
    titles = settle(mixer)
    pinned, removed, banned = titles[1:4]
    choose(mixer, pinned, "Pin")
    choose(mixer, removed, "Remove")
    assert settle(mixer) == [title for title in titles if title != removed]
    mixer.get_by_role("button", name="Undo").click()
    assert settle(mixer) == titles

    choose(mixer, removed, "Remove")
    choose(mixer, banned, "Ban this track")
    expect(rows(mixer).get_by_text(banned, exact=True)).to_have_count(0)
    mixer.get_by_label("Length").select_option("50")
    everything = settle(mixer)
    assert len(everything) == 46
    assert everything[1] == pinned
    assert {removed, banned}.isdisjoint(everything)

    mixer.get_by_role("link", name="Bans").click()
    expect(mixer.get_by_role("list", name="Bans")).to_contain_text(banned)
    mixer.get_by_role("button", name="Lift the ban").click()
    expect(mixer.get_by_text("Nothing is banned")).to_be_visible()
    mixer.get_by_role("link", name="Mix", exact=True).click()
    assert banned in settle(mixer)


def test_markup_in_a_title_shows_as_text(mixer, markup):
    mixer.get_by_label("Length").select_option("50")
    assert markup in settle(mixer)
    mixer.get_by_role("button", name=f"Play {markup}").click()
    expect(mixer.get_by_role("region", name="Player").locator(".title")).to_have_text(markup)
    mixer.get_by_role("combobox", name="Add a song").fill("onerror")
    mixer.get_by_role("option", name=markup).last.click()
    expect(mixer.get_by_role("heading", level=1)).to_have_text(f"{markup} mix")
    assert mixer.locator("img[src=x]").count() == 0
    assert mixer.title() == "Mix · tunehelm"
