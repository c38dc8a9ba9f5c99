"""The radio and the player."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def radio(page, link):
    """The page, with the radio playing."""
    page.goto(link)
    page.get_by_role("button", name="Play my radio").click()
    hear(page)
    return page


@pytest.fixture
def feedback(page):
    """The bodies of the feedback calls that the page makes."""
    sent = []
    page.on("request", lambda it: "/feedback" in it.url and sent.append(it.post_data_json))
    return sent


def hear(page):
    """Wait until a tenth of a second of the track has really played."""
    page.locator("audio").evaluate(
        """audio => new Promise((resolve, reject) => {
            audio.addEventListener("timeupdate", () => {
                const { played } = audio;
                if (played.length && played.end(0) - played.start(0) > 0.1) resolve();
            });
            setTimeout(() => reject("The audio is not advancing."), 60_000);
        })"""
    )


def player(page):
    return page.get_by_role("region", name="Player")


def playing(page):
    return player(page).locator(".title")


def queue(page):
    return page.get_by_role("list", name="Up next").locator(".title")


def verdicts(page):
    return page.get_by_role("list", name="Just played").locator(".badge")


def skip(page):
    title = playing(page).inner_text()
    player(page).get_by_role("button", name="Skip").click()
    expect(playing(page)).not_to_have_text(title)


def test_two_skips_change_the_queue(radio, feedback, library):
    planned, skips = queue(radio).all_inner_texts(), library.status().skips
    first = playing(radio).inner_text()
    assert radio.evaluate("navigator.mediaSession.metadata.title") == first

    # Most of the track is jumped over, which must not count as heard.
    player(radio).get_by_role("slider", name="Position").fill("60")
    skip(radio)
    hear(radio)
    skip(radio)
    hear(radio)

    # Had nothing been learned, the old plan would just have moved up by two.
    assert queue(radio).all_inner_texts()[:4] != planned[2:]
    expect(verdicts(radio)).to_have_text(["Skipped", "Skipped"])
    assert [call["outcome"] for call in feedback] == ["skip", "skip"]
    assert 100 <= feedback[0]["ms_played"] < 60_000
    assert library.status().skips == skips + 2


def test_a_finished_track_gives_way_to_the_first_of_the_queue(radio, feedback):
    coming = queue(radio).first.inner_text()
    player(radio).get_by_role("slider", name="Position").fill("120")
    expect(playing(radio)).to_have_text(coming)
    hear(radio)
    assert [call["outcome"] for call in feedback] == ["finish"]


def test_a_steered_radio_survives_a_reload(radio):
    years = radio.get_by_role("list", name="Up next").locator(".year").all_text_contents()
    other_era = "1" if min(years) < "2000" else "-1"
    radio.get_by_role("slider", name="Era").fill(other_era)
    expect(radio.get_by_text("Following your sliders")).to_be_visible()
    player(radio).get_by_role("slider", name="Position").fill("30")
    title, planned = playing(radio).inner_text(), queue(radio).all_inner_texts()

    radio.reload()

    expect(playing(radio)).to_have_text(title)
    expect(queue(radio)).to_have_text(planned)
    expect(radio.get_by_role("slider", name="Era")).to_have_value(other_era)
    player(radio).get_by_role("button", name="Play").click()
    hear(radio)
    assert radio.locator("audio").evaluate("it => it.played.start(0)") >= 30


def test_feedback_whose_reply_is_lost_counts_once(radio, feedback, library):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    skips = library.status().skips
    radio.route("**/feedback*", lose_the_reply, times=1)
    skip(radio)
    assert len(feedback) == 2
    assert feedback[0] == feedback[1]
    assert library.status().skips == skips + 1
    assert "ERR_FAILED" in radio.errors.pop()


def test_a_file_that_will_not_play_is_passed_over(radio, feedback, library, home):
    coming = queue(radio).first.inner_text()
    number = coming.removeprefix("Song ") if coming.startswith("Song ") else 0
    file = home.parent / f"{number}.wav"
    sound, skips = file.read_bytes(), library.status().skips
    file.write_bytes(b"no audio " * 1000)
    try:
        player(radio).get_by_role("slider", name="Position").fill("120")
        expect(verdicts(radio).first).to_have_text("Would not play")
        hear(radio)
    finally:
        file.write_bytes(sound)
    assert playing(radio).inner_text() != coming
    assert [call["outcome"] for call in feedback] == ["finish", "unplayable"]
    assert library.status().skips == skips
    radio.errors[:] = [error for error in radio.errors if "404" not in error]


def test_the_keyboard_alone_is_enough(page, link, feedback):
    def tab_to(role, name):
        target = page.get_by_role(role, name=name, exact=True).first
        expect(target).to_be_enabled()
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("it => it.matches(':focus-visible')"):
                return
        pytest.fail(f"Tab does not reach {name}")

    page.goto(link)
    tab_to("button", "Play my radio")
    page.keyboard.press("Enter")
    hear(page)
    page.keyboard.press("l")
    page.keyboard.press("n")
    expect(verdicts(page)).to_have_text(["Liked"])
    page.keyboard.press("d")
    expect(verdicts(page)).to_have_text(["Disliked", "Liked"])
    page.keyboard.press("k")
    expect(page.locator("audio")).to_have_js_property("paused", True)

    tab_to("link", "Mix")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your mix")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("song 17\n")
    tab_to("button", "Save")
    page.keyboard.press("Enter")
    # These letters are shortcuts anywhere but in a field.
    page.keyboard.type("ndl\n")
    expect(page.get_by_text("Saved “ndl”")).to_be_visible()
    expect(page.get_by_role("heading", name="Song 17 mix")).to_be_visible()
    assert [call["outcome"] for call in feedback] == ["like", "skip", "dislike"]
