"""The learned reader: small classifiers over character n-grams and a multilingual sentence encoder."""
