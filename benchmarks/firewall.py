"""Times the never-record firewall: python -m benchmarks.firewall"""

import timeit

from django.conf import settings

from belief_journal.firewall.scanner import Firewall

INNOCENT = "Dana prefers morning meetings with the design team on Monday"
HOSTILE = ("a", "1", "1 ", "4111 ", "aB3", "password is ", "password ", "key for ", "://a:", "eyJ-")
HOSTILE += ("token: ", "AB12 ", "mnemonic is abc ", "sk-", "\u0301\u0316", "\ufdfa", "pass")


def main():
    broken_rule = Firewall().broken_rule

    def best(text, number):
        return min(timeit.repeat(lambda: broken_rule(text), number=number, repeat=5)) / number

    print(f"firewall, an innocent sentence: {best(INNOCENT, 20_000) * 1e6:.1f} us")
    hints = " key token pass :// eyj phrase 1234"
    for size in (10_000, 100_000):
        slowest = max((best((unit * size)[:size] + hints, 1), unit) for unit in HOSTILE)
        print(f"firewall, {size:,} hostile characters: {slowest[0] * 1000:.1f} ms ({slowest[1]!a})")


if __name__ == "__main__":
    settings.configure(BELIEF_JOURNAL={"REDIS_URL": "redis://unused"})
    main()
