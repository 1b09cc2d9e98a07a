"""One module for each strategy that can be trained, named as the strategy is.

Each has `train(request: TrainingRequest) -> Trained`, with the records of `bench/training.py`.
"""
