"""A whole evening of each game, with the dice given, so that each result is known beforehand."""

from pathlib import Path

from houserule.api.campaign import Campaign


def evening(play, script, *arguments):
    """What was printed, and the characters as the save has them afterwards."""
    ran = play(script, *arguments)
    assert (ran.status, ran.err) == (0, "")
    with Campaign(save="save.json") as campaign:
        return ran.out, {each.name: each for each in campaign.status().characters}


def test_an_evening_of_hitdie(play):
    out, party = evening(
        play,
        """
        new fighter Ann, powerful swing, lead
        party cleric "Mira", wizard "Zed", elf "Lir", thief "Tom"
        fight giant, orc
        # No blessing. Initiative: Ann, Mira, Zed, Lir, Tom, the giant, the orc.
        dice 5 4 1 6 2 10 1
        # The giant hits Ann for 10 less 3.
        dice 4 10
        no
        enchant orc
        dice 4
        attack giant
        """,
        *("hitdie", "--with", "advancement"),
    )
    assert "10 less 3 for Ann's armor is 7" in out and out.endswith("Swing? (yes/no)\n")
    assert (party["Ann"].values["hp"], party["Orc"].side) == (1, 0)

    out, party = evening(
        play,
        """
        dice 3 8
        yes
        set zed hp 0
        set tom hp 0
        dice 6 6
        # Zed survives, and Tom does not.
        dice 4 3
        attack giant
        """,
    )
    assert "Ann attacks Giant: 4: a hit." in out, "the turn so far is told again"
    assert "3 and 8, best of two from Powerful Swing" in out and "Tom is dead" in out
    assert [*party] == ["Ann", "Mira", "Zed", "Lir", "Tom", "Orc"]
    assert party["Zed"].values["hp"] == 1 and "dead" in party["Tom"].traits

    out, party = evening(
        play,
        """
        bandage ann
        dice 3
        mira healing magic ann
        status ann
        remove tom
        new thief Pip, quick, sneak attack
        dice 1 5
        pip sneak yes
        dice 6 2
        lir search
        yes
        zed carry gear
        give 2 gear to zed
        eat mira and zed and lir and pip
        day
        bolt
        rest party
        level up mira
        """,
    )
    assert "hp 5/8" in out and "6, rerolled by Elven Senses to 2" in out
    assert (party["Ann"].values["hp"], party["Ann"].values["hunger"]) == (7, 1)
    assert "hidden" in party["Pip"].traits and party["Zed"].traits.count("gear") == 3
    assert "bolt" in party["Zed"].traits and "spark" not in party["Zed"].traits
    assert party["Mira"].values["die"] == "d8" and "curses_of_chaos" in party["Mira"].traits
    assert "Zed cannot gain Gear" in play("zed carry gear").out

    out, party = evening(play, "ann eat\nann rest\nfight 2 skeletons\nauto\nundo\nundo")
    assert "wins after" in out and party["Ann"].values["hp"] == 8 and "Skeleton 1" not in party


def test_an_evening_of_chits(play):
    Path("brave.rules").write_text("strength brave:\n  on my battle if my injuries > 0: +1\n")
    out, party = evening(
        play,
        """
        party pc "Ann", pc "Bob"
        level up ann
        brave.rules
        level up bob
        none
        give Field Medic to Bob
        dice 4
        ann attempt climb
        fight npc(position=1)
        approach npc
        dice 2
        attack npc
        set ann grit 0
        set ann injuries 2
        dice 6
        pass
        """,
        "chits",
    )
    assert "Brave: accept" in out
    assert "6 - 1 from Defense = 5: a maiming blow" in out
    assert party["Ann"].values["chit"] == {"climb": 1} and "maimed" in party["Ann"].traits

    out, party = evening(
        play,
        """
        control npc
        pass
        dice 3
        attack ann
        pass
        move 1
        dice 6
        attack npc
        """,
    )
    assert "Ann is dead" in out and "Bob wins" in out and [*party] == ["Ann", "Bob"]

    out, party = evening(
        play,
        """
        revive ann
        weakened
        glass jaw
        dice 5
        bob heal ann
        status
        kill bob
        revive bob diminished
        rest
        """,
    )
    assert "Ann is down to one injury" in out
    assert party["Ann"].standing and {"brave", "glass_jaw"} == {*party["Ann"].traits}
    assert party["Bob"].standing and party["Bob"].traits == ()
    assert [party["Ann"].values[name] for name in ("injuries", "grit", "chit")] == [0, 1, {}]
