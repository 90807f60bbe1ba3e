"""Made-up files in CDC's layout, written as SAS transport files."""

import pandas as pd
import pyreadstat

from glyscreen_training.datasets.nhanes_files import cycle_files

NAN = float("nan")
# Person 1 is a case by fasting glucose, 2 did not fast, 3 takes insulin, 4 is a child and 5 was never examined.
VARIABLES = {
    "DEMO": {"RIDSTATR": [2, 2, 2, 2, 1], "RIDAGEYR": [50, 30, 65, 12, 40], "RIAGENDR": [1, 2, 2, 1, 1]},
    "BMX": {"BMXHT": [170, 160, 155], "BMXWT": [90, 60, 70], "BMXWAIST": [105, NAN, 95]},
    "BPX": {"BPXOSY1": [130, 110, 150], "BPXOSY2": [134, NAN, 150], "BPXODI1": [80, 0, 90], "BPXODI2": [0, 0, 80]},
    "BPQ": {"BPQ020": [2, 9, 1], "BPQ040A": [NAN, NAN, 1], "BPQ050A": [NAN, NAN, 1]},
    "DIQ": {"DIQ010": [3, 2, 2], "DIQ160": [NAN, 2, 7], "DIQ050": [2, 2, 1]},
    "GHB": {"LBXGH": [6.0, 5.1, 8.0]},
    "GLU": {"LBXGLU": [126, 140, 180], "WTSAFPRP": [5000, 0, 4000], "PHAFSTHR": [12, NAN, 10]},
    "BIOPRO": {"LBXSGL": [120, 135, 174]},
    "FASTQX": {"PHAFSTHR": [12, 2, 10], "PHAFSTMN": [0, 30, 15]},
    "MCQ": {"MCQ300C": [1, 2, 9]},
    "RHQ": {"RHQ131": [NAN, 2, 1], "RHQ162": [NAN, NAN, 1]},
    "PAQ": {"PAQ650": [1, 1, 2], "PAQ655": [3, 99, NAN], "PAD660": [25, 60, NAN]},
    "SMQ": {"SMQ020": [1, 2, 1], "SMQ040": [2, NAN, 3]},
    "ALQ": {"ALQ111": [1, 2, 1], "ALQ121": [3, NAN, 0]},
}


def write_2017(folder):
    for topic, name in cycle_files(2017).items():
        table = pd.DataFrame(VARIABLES[topic], dtype=float)
        table.insert(0, "SEQN", table.index + 1.0)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pyreadstat.write_xport(table, folder / name, file_format_version=5)
    return folder
