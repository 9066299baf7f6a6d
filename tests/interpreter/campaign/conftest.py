import pytest

from houserule import UsageError
from houserule.api.campaign import Campaign
from houserule.interpreter.campaign.approval import Approval


class Host(Campaign):
    def say(self, *lines):
        """The story of all these lines."""
        return "\n".join(self.send(line).story() for line in lines)

    def refusal(self, line):
        with pytest.raises(UsageError) as caught:
            self.send(line)
        return str(caught.value)

    def __getitem__(self, name):
        (found,) = (each for each in self.status().characters if each.name == name)
        return found

    @property
    def names(self):
        return [each.name for each in self.status().characters]

    @property
    def options(self):
        return [option.key for option in self.question.options]


@pytest.fixture
def unjudged(monkeypatch):
    """For tests whose homebrew is only a means. Judging it would take most of their time."""
    monkeypatch.setattr(Approval, "review", lambda _: [])


@pytest.fixture
def host():
    def start(game, *lines, mods=(), guided=False, seed=1):
        campaign = Host(game, mods, seed=seed, guided=guided)
        campaign.say(*lines)
        return campaign

    return start
