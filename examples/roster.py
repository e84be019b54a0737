"""Staff a week of shifts at the least cost.

Bounds say how many nurses a shift needs and how many shifts a nurse works.
"""

import dlx

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri"]
NEEDED = {"early": 2, "late": 1}
PAY = {
    "A": {"early": 100, "late": 150},
    "B": {"early": 110, "late": 120},
    "C": {"early": 130, "late": 135},
    "D": {"early": 105, "late": 160},
}
AWAY = {("A", "Wed"), ("B", "Fri"), ("D", "Mon")}

options = {
    (day, shift, nurse): [(day, shift), nurse, (nurse, day)]
    for day in DAYS
    for shift in NEEDED
    for nurse in PAY
    if (nurse, day) not in AWAY
}
staffing = {(day, shift): (n, n) for day in DAYS for shift, n in NEEDED.items()}
workloads = dict.fromkeys(PAY, (3, 4))
problem = dlx.Problem(
    options,
    secondary=[(nurse, day) for nurse in PAY for day in DAYS],  # at most one shift a day
    bounds=staffing | workloads,
    costs=[PAY[nurse][shift] for _, shift, nurse in options],
)

[(cost, roster)] = problem.cheapest()
for day, shift in staffing:
    print(f"{day} {shift:5}", *(nurse for nurse in PAY if (day, shift, nurse) in roster))
print("cost", cost)
