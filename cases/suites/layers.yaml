# Losses, optimizers, recurrent layers and other layers.
kernels: [
  adadelta, adagrad, adamax, asgd, batch_norm_double_grad, bce_loss, bce_loss_grad, bilinear, bilinear_grad,
  edit_distance, embedding_with_scaled_gradient_grad, fused_softmax_mask, fused_softmax_mask_grad,
  fused_softmax_mask_upper_triangle, gather_tree, hinge_loss, hinge_loss_grad, huber_loss, huber_loss_grad,
  identity_loss, identity_loss_grad, instance_norm, instance_norm_double_grad, instance_norm_grad, kldiv_loss,
  kldiv_loss_grad, label_smooth, label_smooth_grad, lamb, lars_momentum, log_loss, log_loss_grad, lrn, lrn_grad,
  maxout, maxout_grad, nadam, prelu, prelu_grad, radam, rmsprop, rnn, rnn_grad, rprop, send_ue_recv,
  send_ue_recv_grad, send_uv, send_uv_grad, sigmoid_cross_entropy_with_logits, sigmoid_cross_entropy_with_logits_grad,
  soft_relu, soft_relu_grad, spectral_norm, spectral_norm_grad, update_loss_scaling, viterbi_decode, warpctc,
  warpctc_grad, warprnnt, warprnnt_grad
  ]
