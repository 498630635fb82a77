"""Steps that several browser tests take."""

from playwright.sync_api import expect


def open_run(page, lab, name):
    page.goto(lab.address)
    page.get_by_label("Open a run").select_option(name)
    expect(page.locator("#arena button").first).to_be_visible()


def start_run(page, **fields):
    """Fill in the form, the experiment first since it fills the rest, and press Start."""
    for name, value in fields.items():
        field = page.locator(f"#run-form [name={name}]")
        if isinstance(value, str):
            field.select_option(value)
        else:
            field.fill(str(value))
    page.get_by_role("button", name="Start").click()
