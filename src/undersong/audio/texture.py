"""The texture family: what the traits need beyond the papers' own descriptors.

`listening.textures` measures the fields. Half precision is ample for them, as all are logs, shares
or correlations.
"""

import numpy as np

from undersong.audio.family import Family

# Most last axes are six registers of the mel spectrum, seven octaves or four bands, from low up.
ENVELOPES = {
    "balance": (6,),
    "crest": (6,),
    "levels": (5,),
    "peakiness": (6,),
    "rise": (6,),
    "suddenness": (6,),
    "attack": (2, 6),
    "unison": (15,),
    "pulse": (3, 6),
    "modulation": (6, 6),
    "ripple": (6, 6),
}
PARTIALS = {
    "octaves": (7,),
    "flatness": (7,),
    "contrast": (7,),
    "tonality": (7,),
    "sustain": (3, 7),
    "in_tune": (7,),
}
NOTES = {
    "dyads": (12,),
    "triads": (6,),
    "over_bass": (12,),
    "scale": (6,),
    "change": (4,),
    "majorness": (2,),
    "consonance": (2,),
}
GLIDES = {
    "glide": (4,),
    "glide_together": (3,),
    "glide_on": (4, 4),
    "glide_skew": (4,),
    "steadiness": (4,),
    "voicing": (4,),
    "relief": (4,),
}

_SHAPES = ENVELOPES | PARTIALS | NOTES | GLIDES
TEXTURE = Family("texture", 3, np.dtype([(name, "<f2", shape) for name, shape in _SHAPES.items()]))
