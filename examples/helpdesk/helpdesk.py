"""A broadband provider's support desk. The bot works the account, and the customer works the router at home."""

from typing import Literal

from usergraph.environments import Environment

PRICES = {"basic": 25, "plus": 40, "max": 60}
STATE = {
    "account": {"number": "HB-3307", "pin": "8142", "plan": "plus", "line": "active", "owed": 0, "credit": 0},
    "outage_hours": 0,
    "visits": [],
    "router": {"cable": "plugged in", "wifi": "on", "frozen": False},
}


def account_of(state, number):
    if number.upper() != state["account"]["number"]:
        raise LookupError(f"there is no account {number}")
    return state["account"]


def get_account(state, number: str, pin: str):
    """Look an account up, with the hours of outage that it has had this month. The PIN must be right."""
    account = account_of(state, number)
    if pin != account["pin"]:
        raise PermissionError("wrong PIN")
    return {key: value for key, value in account.items() if key != "pin"} | {"outage_hours": state["outage_hours"]}


def change_plan(state, number: str, plan: Literal["basic", "plus", "max"]):
    """Move an account to another plan."""
    account_of(state, number)["plan"] = plan
    return {"plan": plan, "dollars a month": PRICES[plan]}


def take_payment(state, number: str):
    """Charge all that is owed to the card on file. A suspended line comes back."""
    account = account_of(state, number)
    paid, account["owed"], account["line"] = account["owed"], 0, "active"
    return {"paid": paid}


def add_credit(state, number: str, dollars: int):
    """Take a sum off the next bill."""
    account_of(state, number)["credit"] += dollars
    return {"credit": state["account"]["credit"]}


def book_visit(state, number: str, day: Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]):
    """Send an engineer."""
    state["visits"].append({"account": account_of(state, number)["number"], "day": day})
    return {"booked": day}


def is_online(state):
    router, line = state["router"], state["account"]["line"]
    return line == "active" and router == STATE["router"]


def look_at_router(state):
    """See the router's lights, and whether a web page opens."""
    router = state["router"]
    line = "off" if router["cable"] == "loose" else "green" if state["account"]["line"] == "active" else "red"
    power = "blinking" if router["frozen"] else "steady"
    return {"power light": power, "line light": line, "wifi light": router["wifi"], "a page opens": is_online(state)}


def restart_router(state):
    """Switch the router off and on again."""
    state["router"]["frozen"] = False
    return look_at_router(state)


def push_cable_in(state):
    """Push the line's cable firmly into the router."""
    state["router"]["cable"] = "plugged in"
    return look_at_router(state)


def press_wifi_button(state):
    """Press the button that turns the wifi on or off."""
    state["router"]["wifi"] = "off" if state["router"]["wifi"] == "on" else "on"
    return look_at_router(state)


desk = Environment(
    STATE,
    tools=[get_account, change_plan, take_payment, add_credit, book_visit],
    user_tools=[look_at_router, restart_router, push_cable_in, press_wifi_button],
    functions=[is_online],
)
