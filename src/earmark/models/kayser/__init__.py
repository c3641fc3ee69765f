"""The auditory saliency map of Kayser, Petkov, Lippert & Logothetis 2005."""
